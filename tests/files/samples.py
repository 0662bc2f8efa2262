import io
import json
import zipfile


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            is_ready = isinstance(content, str | bytes)
            archive.writestr(name, content if is_ready else json.dumps(content))
    return packed.getvalue()


def said(reading):
    return [("reply" if row.is_reply else row.speaker, row.text) for row in reading.rows]


def left_out(reading):
    return [(one.where.rpartition(", ")[2], one.reason) for one in reading.skipped]
