"""The words in which people write a status, in the major languages.

Entries are parted by spaces, and `_` joins the words of a phrase. `aceptad/o/a` is `aceptado` and
`aceptada`. Letter case and accents make no difference.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from domain.patterns import lazy

_MEANINGS = {
    "accepted": """
        accept//ed approve//d adopted agreed decided active final finali/sed/zed implemented
        in_force in_effect in_use effective current valid
        ratified confirmed enacted published live resolved
        amended updated revised extended applied implementing signed_off reinstated shipped released
        implementable endorsed established enforced
        akzeptiert angenommen beschlossen entschieden genehmigt freigegeben umgesetzt gültig aktiv
        accepté//e/s approuvé//e adopté//e validé//e décidé//e acté//e actif en_vigueur
        aceptad/o/a aprobad/o/a adoptad/o/a decidid/o/a implementad/o/a vigente activ/o/a
        aceit/o/a/e aprovad/o/a adotad/o/a ativ/o/a accettat/o/a approvat/o/a adottat/o/a attiv/o/a
        geaccepteerd aanvaard goedgekeurd aangenomen besloten vastgesteld
        accepterad godkänd antagen beslutad akseptert godkjent vedtatt accepteret godkendt vedtaget
        hyväksytty zaakceptowan/y/a/e/o przyjęt/y/a/e/o zatwierdzon/y/a/e/o přijat//o schváleno
        elfogadva elfogadott acceptat//ă aprobat//ă kabul_edildi kabul onaylandı diterima disetujui
        chấp_nhận chấp_thuận phê_duyệt
        принят//о/а/ый утвержд/ён/ено/ена одобрен//о/а согласован//о действует реализован//о
        прийнят/о/ий/а затверджен/о/ий схвален/о/ий αποδεκτ/ή/ό εγκρίθηκε
        接受 采纳 採納 采用 採用 批准 通过 通過 生效 实施 實施 已决定 已決定 已确认 已確認
        承認 採択 決定済 確定 合意 受理 受諾 実装済 有効 승인 채택 수락 확정 결정됨
        مقبول معتمد پذیرفته מאושר התקבל स्वीकृत ยอมรับ อนุมัติ""",
    "proposed": """
        propose//d proposal pending review reviewing discussion discussing consideration
        in_progress submitted suggested undecided awaiting waiting rfc not_yet_accepted
        not_yet_approved not_yet_decided to_be_decided under_evaluation provisional tentative trial
        experimental tbd trialing trialling planned
        vorgeschlagen vorschlag offen in_prüfung in_diskussion proposée proposition en_attente
        en_cours propuest/o/a pendiente en_revisión propost/o/a pendente em_revisão em_análise
        voorgesteld voorstel föreslagen förslag foreslått foreslået forslag ehdotettu
        proponowan/y/a/e zaproponowan/y/a/e/o navrženo javasolt propus//ă önerildi diusulkan đề_xuất
        предложен//о/а/ие на_рассмотрении на_обсуждении запропонован/о/ий προτεινόμεν/η/ο
        提议 提議 提案 建议 建議 待定 讨论中 討論中 评审中 待批准 待审批 検討中 承認待ち 未承認
        レビュー中 議論中 제안 검토 승인_대기 مقترح پیشنهادی מוצע प्रस्तावित เสนอ""",
    "draft": """
        draft drafted wip work_in_progress entwurf brouillon borrador rascunho bozza concept utkast
        udkast luonnos szkic taslak draf nháp черновик
        чернетка 草案 草稿 下書き ドラフト 초안 مسودة""",
    "deferred": """
        deferred postponed on_hold paused zurückgestellt vertagt reporté//e aplazad/o/a adiad/o/a
        uitgesteld отложен//о 搁置 擱置 推迟 暂缓 保留 延期 보류""",
    "superseded": """
        supers/eded/eeded/ided superceded replaced supplanted overridden overruled
        ersetzt abgelöst überholt remplacé//e/s supplanté//e reemplazad/o/a remplazad/o/a
        sustituid/o/a superad/o/a supersedid/o/a substituíd/o/a sostituit/o/a superat/o/a
        vervangen ersatt erstattet korvattu zastąpion/y/a/e/o nahrazen//o/a felváltva înlocuit//ă
        yerini_aldı digantikan diganti thay_thế
        заменен//о/а/ный замещен//о замінен/о/ий/а αντικαταστάθηκε
        取代 替代 替换 替換 代替 置き換え 置換 差し替え 대체 교체 مستبدل استبدل جایگزین הוחלף
        प्रतिस्थापित แทนที่""",
    "deprecated": """
        deprecated depreciated obsolete//d archived retired outdated out_of_date discontinued
        inactive defunct sunset//ted historical
        veraltet obsolet abgekündigt archiviert ungültig
        déprécié//e périmé//e archivé//e caduc caduque
        obsolet/o/a deprecad/o/a desaprobad/o/a en_desuso depreciad/o/a descontinuad/o/a
        deprecat/o/a verouderd vervallen föråldrad utfasad utdatert forældet vanhentunut
        przestarzał/y/a/e zastaral/é/ý elavult învechit kullanımdan_kaldırıldı usang lỗi_thời
        устарел//о/а устаревш/ий/ее/ая неактуально застаріл/о/ий/е παρωχημέν/η/ο
        弃用 棄用 废弃 廢棄 废止 廢止 作废 作廢 过时 過時 失效 非推奨 廃止 廃棄 失効 無効
        폐기 폐지 사용_중단 사용중단 مهمل منسوخ מיושן अप्रचलित เลิกใช้""",
    "rejected": """
        rejected declined denied refused dismissed discarded not_accepted not_approved not_adopted
        wontfix won_t_do won_t_fix
        abgelehnt verworfen rejeté//e refusé//e rechazad/o/a descartad/o/a rejeitad/o/a recusad/o/a
        rifiutat/o/a respint/o/a afgewezen verworpen afgekeurd avvisad avslagen förkastad avvist
        forkastet afvist hylätty odrzucon/y/a/e/o zamítnut//o elutasítva respins//ă reddedildi
        ditolak từ_chối отклонен//о/а отвергнут//о відхилен/о/ий απορρίφθηκε
        拒绝 拒絕 否决 否決 驳回 駁回 不采纳 未通过 却下 棄却 不採用 否認 不承認 非承認 見送り
        거부 거절 기각 반려 مرفوض رد_شده נדחה अस्वीकृत ปฏิเสธ""",
    "retracted": """
        retracted withdrawn revoked rescinded reverted reversed repealed rolled_back
        zurückgezogen widerrufen aufgehoben retiré//e abrogé//e retirad/o/a revocad/o/a revogad/o/a
        derogad/o/a ritirat/o/a ingetrokken wycofan/y/a/e/o отозван//о
        撤回 撤销 撤銷 取り下げ 철회""",
    "cancelled": """
        cancelled canceled abandoned dropped abgebrochen annulé//e abandonné//e cancelad/o/a
        abandonad/o/a annullat/o/a geannuleerd отменен//о/а скасован/о/ий 取消 中止 취소""",
    "expired": "expired abgelaufen expiré//e expirad/o/a caducad/o/a 过期 過期 期限切れ 만료",
    "done": "done complete//d",
}
_LABELS = """
    current_status current_state final_status review_status
    status state zustand stand statut état estado estatus situação stato toestand tilstand
    tillstånd tila stan stav állapot státusz stare durum trạng_thái статус состояние стан κατάσταση
    entscheidungsstatus 状态 狀態 状態 状況 ステータス
    ステイタス 상태 الحالة وضعیت סטטוס स्थिति สถานะ
    estat egoera staða statws stádas olek staatus statuss statusas būsena stanje statusi състояние
    стање состојба կարգավիճակ სტატუსი"""
_DECISION = """
    decision//s solution proposal rationale entscheidung//en décision//s decisión decisão decisione
    besluit beslissing beslut beslutning päätös decyzja rozhodnutí döntés decizie karar keputusan
    quyết_định решение рішення απόφαση 决策 决定 決定 決策 결정 القرار تصمیم החלטה निर्णय
    การตัดสินใจ"""
_CONNECTORS = """
    by on in since as at per via with because due following after from see
    durch am seit von vom par le depuis por pela pelo el em en desde da dal dalla il door op
    av af przez oleh bởi на от с 被 由 于 於 により によって に で 로 에_의해"""
_FILLERS = """
    this the that it of is was has have been being now currently already also hereby fully
    completely entirely formally officially effectively therefore thus later subsequently marked
    considered adr adrs madr architecture architectural design decision record document doc
    approach solution one
    note update warning important caution attention notice danger info admonition
    diese dieser dieses die der entscheidung wurde ist cette ce cet décision a été est de la
    esta este decisión fue ha sido es decisão foi do questa decisione è stata della deze dit
    besluit beslissing werd это решение решения было
    当前 現在 の 현재 本 此 该 决策 决定 決定 已 この は 済み 済
    され ました 이 결정 됨 đã được bị"""
_DOUBTS = """
    not never no be will would may might should must could if unless until once when
    nicht kein non pas ne não niet inte ikke ei nie
    tidak chưa không не ні 不 未 非 미 ない ません"""
_PARTLY = """
    partly partially partial in_part parts teilweise partiellement en_partie parcialmente
    en_parte em_parte parzialmente gedeeltelijk deels delvis osittain częściowo частично частково
    部分 一部 일부 부분"""
_NO_LONGER = """
    no_longer nicht_mehr n_est_plus ya_no não_mais non_più niet_meer больше_не 不再"""

_ACCENT = lazy("[\u0300-\u036f]")
_WORD = lazy(r"(?:[^\W\d_]|[\u0900-\u0963\u0e31-\u0e4e])+|\d+")
_UNSPACED = lazy("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_LONGEST_PHRASE = 4


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare)


def entries(listed: str) -> frozenset[str]:
    return frozenset(
        stem + ending
        for stem, *endings in (entry.split("/") for entry in folded(listed).split())
        for ending in endings or [""]
    )


MEANINGS = {word: status for status, listed in _MEANINGS.items() for word in entries(listed)}
LABELS = entries(_LABELS)
"""What a status is called."""
DECISION = entries(_DECISION)
"""What a record's main section is called, in each language whose statuses are listed."""
CONNECTORS = entries(_CONNECTORS)
"""What may follow a status that is stated of the record itself, as in "superseded by"."""
FILLERS = entries(_FILLERS) | CONNECTORS | LABELS
"""What may come before it, as in "this decision has been superseded"."""
DOUBTS = entries(_DOUBTS)
"""What denies a status, or puts it in the future."""
PARTLY = entries(_PARTLY)
NO_LONGER = entries(_NO_LONGER)
_KNOWN = FILLERS | DOUBTS | PARTLY | NO_LONGER | DECISION | MEANINGS.keys()


def words_of(text: str) -> list[str]:
    """Its words and numbers. A phrase that is listed here is one word."""
    plain = folded(text)
    if _UNSPACED.search(plain):
        plain = _unspaced_words().sub(r" \g<0> ", plain)
    return list(_joined(_WORD.findall(plain)))


def is_filler(word: str) -> bool:
    return word in FILLERS or word.isdigit()


def _joined(words: list[str]) -> Iterator[str]:
    start = 0
    while start < len(words):
        phrases = ("_".join(words[start : start + n]) for n in range(_LONGEST_PHRASE, 1, -1))
        word = next((phrase for phrase in phrases if phrase in _KNOWN), words[start])
        yield word
        start += word.count("_") + 1


@cache
def _unspaced_words() -> re.Pattern[str]:
    parts = {part for word in _KNOWN if _UNSPACED.match(word) for part in word.split("_")}
    return lazy("|".join(sorted(parts, key=lambda part: (-len(part), part))))
