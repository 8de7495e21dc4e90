"""Email: messages, their attachments, and whose words the quoted replies are."""
