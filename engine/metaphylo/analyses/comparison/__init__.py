"""How do the methods' trees differ, from each other and from the reference, and why?"""
