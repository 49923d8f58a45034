"""Which organisms, and what does each have?"""
