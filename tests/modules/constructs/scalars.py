import math


def case_integers(xs):
    a, b, c = xs[:3]
    return a // b, a % b, divmod(-a, 4), a << (c % 50), a >> (c % 70), a ** (c % 4), ~a ^ b, (a > b) + True


def case_floats(xs):
    x = xs[0] / 4
    return x * xs[1] - 0.5, round(x), int(x), math.floor(x), abs(x), x < xs[1], max(x, 1), sum([x, 1])


def case_mathematics(xs):
    n = abs(xs[0]) * 37
    return math.isqrt(n), math.gcd(xs[0], xs[1]), math.comb(n % 9, 3), n.bit_length(), bin(xs[0]).count("1"), math.sqrt(n), n**0.5, math.log2(n + 1)


def case_building_text(xs):
    return "-".join(map(str, xs)), f"p{xs[0]}:{xs[1]:03d}", "{}{}".format(xs[0], "x"), "ab" * xs[0], chr(65 + xs[0] % 26)


def case_reading_text(xs):
    text = "".join("xO."[x % 3] for x in xs)
    found = text.startswith(("x", "O.")), "O." in text, text.find("x", 1), text.count("xO"), text < "x"
    return found, text[::-1].upper(), text.split("."), text.replace("x", "").strip("."), int(str(xs[0])), text[xs[1]]


def case_old_formats(xs):
    return "%d-%s" % (xs[0], "a"), "%02d" % xs[1], (" " * xs[0] + "b ").strip()


def case_the_lowest_word(xs):
    return (len("") - 2**63 if xs[0] > 0 else xs) is xs


def case_rewards(xs):
    x = xs[0] / 3
    return math.trunc(x), math.fabs(x), math.isinf(x), math.tanh(x), math.exp(x), math.log(x + 1)
