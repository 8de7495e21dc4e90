from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("editorial", "0005_fill_the_index")]

    operations = [migrations.RemoveField(model_name="piece", name="notice")]
