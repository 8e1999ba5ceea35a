"""The parts of scripts/record-release."""
