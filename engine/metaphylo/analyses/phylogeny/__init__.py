"""Which tree does a method give, how well supported is it, and what is it scored against?"""
