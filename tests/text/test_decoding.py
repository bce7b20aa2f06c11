import random
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from infrastructure.decoding import decode

REMARKS = {
    "shift_jis": "注文を受け付けたら、支払いの期限を計算して顧客に知らせる。",
    "euc-jp": "注文を受け付けたら、支払いの期限を計算して顧客に知らせる。",
    "gbk": "收到订单以后，计算付款期限并且通知客户。",
    "big5": "收到訂單以後，計算付款期限並且通知客戶。",
    "euc-kr": "주문을 받으면 결제 기한을 계산하여 고객에게 알립니다.",
    "cp1251": "После получения заказа вычислить срок оплаты и сообщить клиенту.",
    "koi8-r": "После получения заказа вычислить срок оплаты и сообщить клиенту.",
    "cp1252": "Dès que la commande est reçue, calculer l\u2019échéance et prévenir le client.",
    **dict.fromkeys(["utf-8", "utf-8-sig", "utf-16", "utf-32"], "Срок оплаты, 支払い, échéance"),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", REMARKS)
def test_text_is_the_same_in_any_encoding_and_line_ending(encoding, newline):
    text = f"// {REMARKS[encoding]}\nint due(int day) {{ return day + 30; }}\n"

    assert decode(text.replace("\n", newline).encode(encoding)) == text


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", ""),
        (b'a="\0"', 'a="\u2400"'),
        (b"\x1b[1mbold\x1b[0m\x1b[K\n\x1a", "\x1b[1mbold\x1b[0m\x1b[K\n\x1a"),
        (b"line\n" * 5000 + b"\0", "line\n" * 5000 + "\u2400"),
    ],
    ids=["empty", "a NUL", "colours", "a late NUL"],
)
def test_a_stray_control_code_leaves_text_text(data, text):
    assert decode(data) == text


NOISE = random.Random(1).randbytes(100_000)


@pytest.mark.parametrize(
    "data",
    [NOISE, zlib.compress(NOISE[:500]), b"\0" * 9, b"a\0" * 40, b"#!/bin/sh\n" * 2000 + NOISE],
    ids=["noise", "compressed", "padding", "NULs", "an installer"],
)
def test_binary_data_is_no_text(data, capfd):
    assert decode(data) is None
    assert capfd.readouterr() == ("", "")


def test_neither_a_picture_nor_a_typed_task_loads_the_library():
    program = """if True:
        import sys
        from api.cli.options import decode, text_argument
        print(decode(bytes(range(256))), ascii(text_argument("caf\\xe9\\r\\n", "The task")))
        print({"bs4", "chardet"} & set(sys.modules))
    """
    root = Path(__file__).parents[2]

    printed = subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True)

    assert printed == "None 'caf\\xe9\\n'\nset()\n"
