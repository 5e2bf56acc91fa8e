"""What the methods share: the `Fit` that each returns, and the parts that it is made of."""
