"""The linear algebra and the optimiser behind Gaussian processes.

`solvers` chooses how to factorise the covariance matrix: `dense`, `low_rank`, `state_space` or
`precise`. `search` finds the global maximum of the `likelihood`, by `trust_region` steps within
the data's `scales`. `posterior` finds the other values that the data allow.
"""
