"""Which metabolism goes with a trait, beyond common descent?"""
