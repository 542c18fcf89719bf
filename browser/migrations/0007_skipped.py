from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("browser", "0006_forming")]
    operations = [migrations.AddField("job", "skipped", models.FloatField(default=0))]
