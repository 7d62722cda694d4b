"""What the verdicts add up to, as findings and as tables."""
