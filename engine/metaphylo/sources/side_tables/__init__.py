"""Tables that describe organisms or compounds, and hold no organism of their own."""
