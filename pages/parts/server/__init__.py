"""What all visitors of one server share: its limits and its queue."""
