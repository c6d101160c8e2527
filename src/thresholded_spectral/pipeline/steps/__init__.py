"""What a job does: read its inputs, call the package, and write its outputs."""
