"""What a reporter asks for, and the forms that ask it."""
