"""The pages' sections: a folder a page, and frame/ and server/ for what all share."""
