"""What Python's and NumPy's commonest errors mean, in a beginner's words."""

import re

#: The first pattern that is found in the error's text counts.
EXPLANATIONS = {
    r"bitwise_xor|for \^|'rxor'": "In Python a power is written x**2, not x^2.",
    r"^(NameError|UnboundLocalError)": (
        "That name has no value here. Check its spelling, and that a line above sets or imports it."
    ),
    r"'(builtin_function_or_method|method|function)'": (
        "A function or a method is used as if it were its result. Call it, as in x.mean()."
    ),
    r"not callable": (
        "Round brackets after a value try to call it. Is a * missing, as in a * (b + c)? "
        "An index needs square brackets, and an attribute such as x.size needs none."
    ),
    r"'NoneType'": "Something is None. Does each function return its result? x.sort() does not.",
    r"(length-1|size-1|0-dimensional) arrays": (
        "This needs one number, and got an array. For arrays, use np.sqrt and not math.sqrt."
    ),
    r"truth value of": (
        "`if`, `and`, `or`, max() and a < x < b need single values. For arrays, use np.where, "
        "np.maximum, or (a < x) & (x < b)."
    ),
    r"matmul|not aligned": (
        "In A @ B, A needs as many columns as B has rows. Check the order, and each transpose."
    ),
    r"broadcast|same (length|size)|differ in length|dimensions.* must match|inhomogeneous": (
        "Two arrays have shapes that do not fit. Print each .shape, and check each axis=, slice "
        "and mask. * works entry by entry, and @ is the matrix product."
    ),
    r"to unpack|unpack non-iterable": (
        "The number of names to the left of = is not the number of things to the right."
    ),
    r"out of (bounds|range)": "An index or an axis is too large. They run from 0 to n − 1.",
    r"as an integer|indices must be|valid indices|as indices": (
        "A count or an index must be an int. / and np.floor give floats: use // or int(…)."
    ),
    r"as a data type|Field elements|integer scalar arrays": (
        "NumPy took your second argument for an option. Put the values in brackets of their own, "
        "as in np.array([a, b]). To compare two arrays, use np.minimum and not np.min."
    ),
    r"OptimizeResult": "A minimiser returns a record. The best value is its attribute .x.",
    r"too many indices|scalar variable|not (subscriptable|iterable)|has no len": (
        "This has fewer dimensions than the line expects. Is it one number, or one row?"
    ),
    r"'(list|tuple)'|multiply sequence|concatenate (list|tuple)": (
        "This is a list or a tuple, which cannot do arithmetic. Pick one of its items, or wrap it "
        "in np.array(…)."
    ),
    r"positional argument|keyword argument|multiple values for": (
        "A call does not match its function's arguments. Keep the `def` line as it was given, "
        "and look up any other function with help()."
    ),
    r"^AttributeError": "This object has nothing of that name. Check its spelling, and its type().",
    r"^KeyError": "There is no entry or column with that label. Print the labels.",
    r"^ZeroDivisionError": "Something that you divide by is 0.",
    r"square|two-dimensional|Incompatible dimensions": (
        "The matrix has the wrong shape for this step. Print its .shape, and check each transpose."
    ),
    r"Singular matrix|positive definite": (
        "The matrix cannot be inverted. Is a product in the wrong order, or a term missing?"
    ),
    r"SVD did not converge|missing value|infinite value|NaNs|math domain": (
        "A NaN or an infinity probably came from an earlier step of yours. Look for a root or a "
        "logarithm of a negative number, a division by 0, or steps that grow without limit."
    ),
}


def explanation(error: str) -> str:
    found = (words for pattern, words in EXPLANATIONS.items() if re.search(pattern, error[:500]))
    return next(found, "")
