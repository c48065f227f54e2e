"""Ask a person, and record what they decide. `ApprovalService` owns every change of a request's status."""
