"""Files, archives, XML, and the one reader of tables."""
