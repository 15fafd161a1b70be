"""The predictions that `ModelComparison` compares: simulated, given, or cross-validated."""
