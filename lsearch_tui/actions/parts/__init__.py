"""What several actions share. No action is declared here."""
