"""What several of the audit's studies need."""
