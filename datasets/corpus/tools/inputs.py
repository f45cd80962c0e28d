"""inputs.py KIND FOLDER: writes the input of a workload, the same each time."""

import json
import random
import sys
from pathlib import Path

rand = random.Random(7)
WORDS = ["".join(rand.choice("etaoinshrdlucmfw") for _ in range(rand.randint(2, 9))) for _ in range(400)]


def phrase(length: int) -> str:
    return " ".join(rand.choice(WORDS) for _ in range(length))


def events() -> dict[str, str]:
    rows = [
        {
            "id": number,
            "service": rand.choice(WORDS[:12]),
            "status": rand.choice([200] * 8 + [301, 404, 500, 503]),
            "ms": int(rand.expovariate(0.02)),
            "load": round(rand.random() * 8, 3),
            "path": "/" + "/".join([rand.choice(["api", "static", "v2"])] + rand.sample(WORDS, rand.randint(1, 3))),
            "user": {"name": rand.choice(WORDS[:90]), "age": rand.randint(18, 80), "admin": rand.random() < 0.1},
            "tags": rand.sample(WORDS[:60], rand.randint(1, 4)),
            "message": phrase(3) + rand.choice(["", ' "é"', "\t→"]),
        }
        for number in range(1200)
    ]
    return {"events.json": json.dumps({"events": rows}, indent=1, ensure_ascii=False)}


def identifier() -> str:
    return "_" + rand.choice(WORDS)


def expression(depth: int) -> str:
    if depth == 0:
        atoms = [identifier(), identifier(), str(rand.randrange(999)), json.dumps(phrase(2)), "null", "/a+[b-e]/g"]
        return rand.choice(atoms)
    a, b = expression(depth - 1), expression(rand.randrange(depth))
    forms = [
        f"{a} + {b}",
        f"{identifier()}({a}, {b})",
        f"{identifier()}.{identifier()}[{a}]",
        f"[{a}, ...{b}]",
        f"({{{identifier()}: {a}}})",
        f"(({identifier()}) => {a})",
        f"({a} ? {b} : 0)",
        f"`{phrase(2)} ${{{a}}}`",
        f"new Map({a})",
        f"({a} && !{b})",
    ]
    return rand.choice(forms)


def statement(depth: int) -> str:
    value = expression(rand.randint(1, 3))
    if depth == 0:
        forms = [f"const {identifier()} = {value};", f"{identifier()} = {value}", f"return {value};", f"// {phrase(6)}"]
        return rand.choice(forms)
    body = "{\n" + "\n".join(statement(rand.randrange(depth)) for _ in range(rand.randint(1, 4))) + "\n}"
    forms = [
        f"if ({value}) {body}",
        f"for (const {identifier()} of {value}) {body}",
        f"function {identifier()}(a, b = 1) {body}",
        f"try {body} catch (e) {{}}",
        f"class {identifier()} {{ async {identifier()}({{a}}) {body} }}",
    ]
    return rand.choice(forms)


def javascript() -> dict[str, str]:
    return {f"{number}.js": "\n".join(statement(3) for _ in range(50)) for number in range(4)}


def prose(spans: int) -> str:
    forms = ["{}"] * 9 + ["*{}*", "**{}**", "`{}`", "~~{}~~", '"{}" -- é', "[{}](/a/b 'c')", "[{}][link]", "{}[^1]"]
    forms += ["<b>{}</b>", "{} &amp; \\*", "{} www.example.com/a", "![{}](a.png)", "{},\n"]
    return " ".join(rand.choice(forms).format(phrase(rand.randint(1, 6))) for _ in range(spans)).strip()


def markdown() -> dict[str, str]:
    def block() -> str:
        lines = range(rand.randint(2, 6))
        forms = [prose(9)] * 4 + [
            "#" * rand.randint(1, 4) + " " + phrase(3),
            "\n".join(rand.choice(["- ", "- ", "  - ", "- [x] "]) + prose(2) for _ in lines),
            "\n".join(f"{number + 1}. {prose(2)}" for number in lines),
            "> " + prose(5),
            f"```js\n{statement(1)}\n```",
            "| a | b |\n|:--|--:|\n" + "\n".join(f"| {phrase(2)} | `{phrase(1)}` |" for _ in lines),
            f'<div class="note">\n{phrase(9)}\n</div>',
            f"[{phrase(2)}]: /{phrase(1)}",
        ]
        return rand.choice(forms)

    return {"guide.md": "\n\n".join(block() for _ in range(1500)) + "\n\n[link]: /there\n\n[^1]: A note.\n"}


def xml() -> dict[str, str]:
    def order(number: int) -> str:
        parts = [f"<customer>{phrase(2)}</customer>"]
        for _ in range(rand.randint(1, 5)):
            gift = ' gift="yes &amp; wrapped"' if rand.random() < 0.1 else ""
            parts.append(f'<item sku="{phrase(1)}" price="{rand.random() * 90:.2f}"{gift}/>')
        notes = [phrase(8), f"{phrase(3)} <b>é</b> &lt;&#8594;", f"<![CDATA[{phrase(5)}]]>", f"<!-- {phrase(4)} -->"]
        parts.append(f"<note>{rand.choice(notes)}</note>")
        return f'<order id="{number}">\n  ' + "\n  ".join(parts) + "\n</order>\n"

    return {"shop.xml": '<?xml version="1.0"?>\n<shop>\n' + "".join(map(order, range(1000))) + "</shop>\n"}


def toml() -> dict[str, str]:
    def service(number: int) -> str:
        name = f"service.{phrase(1)}-{number}"
        optional = [
            f"started = 2026-0{rand.randint(1, 9)}-1{rand.randint(0, 9)}T07:32:00Z",
            f"limits = {{ cpu = {rand.random() * 8:.2f}, memory = 0x{rand.randrange(999):x}, hard = true }}",
            f"tags = {json.dumps(rand.sample(WORDS, rand.randint(0, 6)))}  # {phrase(4)}",
            f'about = """\n{phrase(12)}\\t\\u00e9\n"""',
            f"log.\"file name\" = '{phrase(2)}'",
        ]
        lines = [f"[{name}]", f"port = {rand.randrange(9999)}", *rand.sample(optional, rand.randint(2, 5))]
        lines += [f'[[{name}.route]]\npath = "/{phrase(1)}"' for _ in range(rand.randint(0, 2))]
        return "\n".join(lines)

    return {"services.toml": "\n\n".join(map(service, range(600))) + "\n"}


if __name__ == "__main__":
    kinds = {kind.__name__: kind for kind in (events, javascript, markdown, xml, toml)}
    folder = Path(sys.argv[2])
    folder.mkdir()
    for name, text in kinds[sys.argv[1]]().items():
        (folder / name).write_text(text, encoding="utf-8")
