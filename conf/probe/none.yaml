# Train only.
{}
