"""What surrounds every page, and the widgets that pages share."""
