"""Which organisms of the atlas are nearest to one's own?"""
