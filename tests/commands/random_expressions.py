"""Random expressions, each as Kiln's text and as a Python function of time that works at any precision."""
import numpy as np


def smoothstep(low, high, x):
    share = np.clip((x - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def bezier(share):
    t = np.linspace(0, 1, 20001)
    across, up = (3 * (1 - t) * t * ((1 - t) * a + t * b) + t ** 3 for a, b in ((0.25, 0.5), (-0.5, 1.25)))
    return np.interp(share, across, up)


def truth(condition):
    return np.where(condition, 1, 0)[()]


FORMS = {
    "({} + {})": np.add, "({} - {})": np.subtract, "({} * {})": np.multiply, "({} / {})": np.divide,
    "({} % {})": np.mod, "-{}": np.negative,
    "({} < {})": lambda a, b: truth(a < b), "({} >= {})": lambda a, b: truth(a >= b),
    "({} > 0 && {} > 0)": lambda a, b: truth(a > 0 and b > 0), "({} > 0 ? {} : {})": lambda a, b, c: b if a > 0 else c,
    "abs({})": np.abs, "sign({})": np.sign, "floor({})": np.floor, "ceil({})": np.ceil, "trunc({})": np.trunc,
    "round({})": lambda a: np.sign(a) * np.floor(np.abs(a) + 0.5), "fract({})": lambda a: a - np.floor(a),
    "min({}, {})": np.minimum, "max({}, {})": np.maximum, "clamp({}, -1, 1)": lambda a: np.clip(a, -1, 1),
    "mix({}, {}, {})": lambda a, b, c: a + (b - a) * c, "step({}, {})": lambda a, b: truth(a <= b),
    "smoothstep({}, {}, {})": smoothstep, "sqrt({})": np.sqrt, "pow({}, 3)": lambda a: a ** 3,
    "pow({}, {})": lambda a, b: np.power(a * 1.0, b), "exp({})": np.exp, "log({})": np.log, "sin({})": np.sin,
    "cos({})": np.cos, "atan({}, {})": np.arctan2, "tanh({})": np.tanh, "asin({})": np.arcsin,
    "radians({})": np.radians, "length([{}, {}])": np.hypot, "([{}, {}] * 2).y": lambda a, b: 2 * b,
    "dot([{}, 2], [{}, {}])": lambda a, b, c: a * b + 2 * c,
}
EASINGS = {
    "linear": lambda s: s, "ease": lambda s: s * s * (3 - 2 * s), "in": lambda s: s * s, "out": lambda s: s * (2 - s),
    "hold": lambda s: s >= 1, "spring": lambda s: 1 - np.exp(-5 * s) * np.cos(4.5 * np.pi * s),
    "bezier(0.25, -0.5, 0.5, 1.25)": bezier,
}
for name, easing in EASINGS.items():
    FORMS[f"keys(1: {{}}, 4: {{}} {name})"] = easing


def random_expression(random, depth):
    """The function takes the time, and `rounded`, which every result goes through. It raises if one is not finite."""
    if depth == 0:
        number = random.randint(1, 24) / 8
        return random.choice([("@time", lambda time, rounded: rounded(time)), (str(number), lambda *_: number)])
    form = random.choice(list(FORMS))
    texts, operands = zip(*(random_expression(random, random.randrange(depth)) for _ in range(form.count("{}"))))

    def evaluate(time, rounded):
        values = [np.float64(operand(time, rounded)) for operand in operands]
        with np.errstate(all="raise"):
            if form.startswith("keys"):
                return rounded(values[0] + (values[1] - values[0]) * FORMS[form](np.clip((time - 1) / 3, 0, 1)))
            return rounded(FORMS[form](*values))
    return form.format(*texts), evaluate


def stable_expression(random, times):
    """One that single precision can compute, with its value at each time."""
    while True:
        text, evaluate = random_expression(random, 4)
        try:
            exact, *shaken = ([evaluate(time, rounded) for time in times] for rounded in (
                lambda x: x, *[lambda x: x + random.uniform(-2e-6, 2e-6) * (abs(x) + (x % 1 != 0))] * 6))
        except FloatingPointError:
            continue
        if ("@time" in text or "keys" in text) and np.abs(exact).max() < 30 and np.allclose(shaken, exact, 0, 3e-4):
            return text, exact
