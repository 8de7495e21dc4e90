from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("editorial", "0006_remove_piece_notice"),
    ]

    operations = [
        migrations.AlterField(
            model_name="decision",
            name="action",
            field=models.CharField(
                choices=[
                    ("approve", "Approved"),
                    ("edit", "Edited"),
                    ("cut", "Cut"),
                    ("gap", "Restated as a gap"),
                    ("research", "Sent to research"),
                    ("reject", "Rejected and sent to research"),
                    ("both", "Reported both"),
                    ("choose", "Chose one record"),
                    ("dismiss", "Dismissed"),
                    ("accept", "Accepted the refreshed evidence"),
                    ("archive", "Cited the dated copy"),
                    ("cite", "Took a passage as evidence"),
                    ("undo", "Undid a decision"),
                    ("return", "Returned to the reporter"),
                    ("spike", "Spiked"),
                    ("resubmit", "Sent back to review"),
                ],
                max_length=10,
            ),
        ),
    ]
