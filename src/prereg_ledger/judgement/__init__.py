"""What is made of the core's facts: findings with their disclosures, verdicts, and the report."""
