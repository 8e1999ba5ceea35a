"""The scenarios that scripts/record-release plays, and the recorder that they use."""
