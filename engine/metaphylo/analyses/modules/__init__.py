"""What can each organism do? KEGG modules, and tables of reactions, KOs and EC numbers."""
