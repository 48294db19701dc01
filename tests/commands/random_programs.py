"""Random functions that mean the same in Metal and in C++.

Nothing in them is undefined, given wrapping arithmetic: divisors are positive, shifts and indices are masked, reals
stay small, and an expression has side effects only where C++ fixes their order.
"""
import random

INTEGERS = ["bool", "char", "uchar", "short", "ushort", "int", "uint"]
VECTORS = [f"{element}{lanes}" for element in ("int", "uint", "short", "uchar") for lanes in (2, 3, 4)]

COMMON = """
struct Box { int a; uint b[4]; int bump(int by) { return a += by; } };
int twice(thread int& to, const thread int& by) { to += by; to ^= by * 3; return to; }
uint walk(thread uint* p, int steps) { uint sum = 0; while (steps-- > 0) sum = sum * 31 + (*p++)++; return sum; }
template <class T> void exchange(thread T& a, thread T& b) { T saved = a; a = b; b = saved; }
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.names = 0

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def int_place(self):
        return self.pick(["i0", "i1", "box.a", f"list[{self.scalar(1)} & 3]"])

    def place(self):
        return self.pick([self.int_place(), f"s_{self.pick(INTEGERS)}", f"box.b[{self.scalar(1)} & 3]"])

    def swizzle(self, lanes, length, may_repeat=True):
        letters = "xyzw"[:lanes]
        return "".join(self.random.choices(letters, k=length) if may_repeat else self.random.sample(letters, length))

    def scalar(self, depth):
        if depth == 0:
            return self.pick([str(self.random.randrange(300)), f"{self.random.getrandbits(32)}u", "i0", "i1", "box.a",
                              f"s_{self.pick(INTEGERS)}", f"v_{self.pick(VECTORS)}.y"])
        a, b = self.scalar(depth - 1), self.scalar(depth - 1)
        return self.pick([
            lambda: f"({a} {self.pick('+ - * & | ^ < <= == != > && ||'.split())} {b})",
            lambda: f"({a} {self.pick('/%')} (({b} & 63) + 1))",
            lambda: f"({a} {self.pick(['<<', '>>'])} ({b} & 31))",
            lambda: f"({self.pick('-~!')}{a})",
            lambda: f"{self.pick(INTEGERS)}({a})",
            lambda: f"({self.scalar(depth - 1)} ? {a} : {b})",
            lambda: f"int({self.real(depth - 1)} * 64.0f)",
            lambda: f"{self.vector(self.pick(VECTORS), depth - 1)}.{self.pick('xy')}",
            lambda: f"list[{a} & 3]",
        ])()

    def real(self, depth):
        if depth == 0:
            return self.pick([f"{self.random.uniform(0, 9):.3f}f", f"(float(int({self.scalar(0)}) % 100) * 0.1f)"])
        return f"({self.real(depth - 1)} {self.pick('+-*')} {self.real(depth - 1)})"

    def vector(self, kind, depth):
        element, lanes = kind[:-1], int(kind[-1])
        if depth == 0:
            source = self.pick([2, 3, 4])
            return f"v_{element}{source}.{self.swizzle(source, lanes)}"
        a, b = self.vector(kind, depth - 1), self.vector(kind, depth - 1)
        return self.pick([
            lambda: f"({a} {self.pick('+-*&|^')} {b})",
            lambda: f"({a} {self.pick('/%')} (({b} & {element}(15)) + {element}(1)))",
            lambda: f"({a} {self.pick(['<<', '>>'])} ({b} & {element}(7)))",
            lambda: f"({self.pick('-~')}{a})",
            lambda: f"MAKE({kind}, {', '.join(f'{element}({self.scalar(depth - 1)})' for _ in range(lanes))})",
            lambda: f"CONVERT({kind}, {self.vector(self.pick(VECTORS)[:-1] + str(lanes), depth - 1)})",
        ])()

    def effect(self, depth):
        """An expression with side effects."""
        if depth > 0 and self.random.random() < 0.6:
            a, b = self.effect(depth - 1), self.effect(depth - 1)
            return self.pick([f"({a} && {b})", f"({a} || {b})", f"({a}, {b})", f"({self.scalar(1)} ? {a} : {b})",
                              f"({self.int_place()} += {a})", f"(list[{a} & 3] = {b})"])
        return self.pick([
            lambda: f"({self.int_place()}{self.pick(['++', '--'])})",
            lambda: f"({self.pick(['++', '--'])}{self.int_place()})",
            lambda: f"({self.place()} {self.pick('= += -= *= ^= |='.split())} {self.scalar(2)})",
            lambda: f"twice({self.int_place()}, {self.int_place()})",
            lambda: f"box.bump({self.scalar(1)})",
            lambda: f"walk(&box.b[{self.scalar(1)} & 1], {self.scalar(1)} & 3)",
        ])()

    def block(self, depth, in_loop=False):
        return "{\n" + "\n".join(self.statement(depth, in_loop) for _ in range(self.random.randint(1, 3))) + "\n}"

    def simple_statement(self):
        kind, local = self.pick(VECTORS), self.name("local")
        length = self.random.randint(2, int(kind[-1]))
        return self.pick([
            lambda: f"hash = hash * 31 + {self.effect(2)};",
            lambda: f"{self.place()} = {self.scalar(3)};",
            lambda: f"v_{kind}.{self.swizzle(int(kind[-1]), length, False)} {self.pick(['=', '+=', '^='])} "
                    f"{self.vector(kind[:-1] + str(length), 2)};",
            lambda: f"exchange({self.int_place()}, {self.int_place()});",
            lambda: f"({self.scalar(1)} ? {self.int_place()} : {self.int_place()}) += {self.scalar(1)};",
            lambda: f"{{ thread int& {local} = {self.int_place()}; {self.effect(1)}; {local} -= 7; }}",
            lambda: f"{{ auto {local} = [&, i1](int x) {{ return i0 += x ^ i1; }}; {self.effect(1)}; {local}(5); }}",
        ])()

    def statement(self, depth, in_loop):
        if in_loop and self.random.random() < 0.2:
            return f"if ({self.scalar(1)} & 1) {self.pick(['break', 'continue'])};"
        if depth == 0 or self.random.random() < 0.55:
            return self.simple_statement()
        turn, inner = self.name("turn"), depth - 1
        return self.pick([
            lambda: f"if ({self.effect(1)} & 1) {self.block(inner, in_loop)} else {self.block(inner, in_loop)}",
            lambda: f"for (int {turn} = 0; {turn}++ < 3; {self.effect(1)}) {self.block(inner, True)}",
            lambda: f"{{ int {turn} = 3; do {self.block(inner, True)} while (--{turn} && {self.effect(0)}); }}",
            lambda: f"for (thread int& {turn} : list) {{ {turn} ^= i0; {self.block(inner, True)} }}",
            lambda: f"switch ({self.scalar(1)} & 3) {{ case 0: {self.block(inner, in_loop)} "
                    f"case 2: {self.block(inner, in_loop)} break; default: {self.block(inner, in_loop)} }}",
        ])()

    def function(self, name):
        """uint name(uint seed), which gives a hash of every variable."""
        def fresh(kind):
            return f"{kind}(seed * {self.random.getrandbits(32) | 1}u >> {self.random.randrange(24)})"

        lines = [f"uint hash = 0; int i0 = {fresh('int')}, i1 = -{fresh('int')}, list[4] = {{i0, i1, -5}};",
                 "Box box{};"]
        lines += [f"{kind} s_{kind} = {fresh(kind)};" for kind in INTEGERS]
        lines += [f"{kind} v_{kind} = MAKE({kind}, {', '.join(fresh(kind[:-1]) for _ in range(int(kind[-1])))});"
                  for kind in VECTORS]
        lines += [self.statement(2, False) for _ in range(8)]
        results = ["i0", "i1", "box.a", *(f"{array}[{n}]" for array in ("list", "box.b") for n in range(4)),
                   *(f"s_{kind}" for kind in INTEGERS),
                   *(f"v_{kind}.{lane}" for kind in VECTORS for lane in "xyzw"[:int(kind[-1])])]
        lines += [f"hash = hash * 33 + {result};" for result in results]
        return f"uint {name}(uint seed) {{\n" + "\n".join(lines) + "\nreturn (hash ^ hash >> 24) & 0xffffff;\n}\n"
