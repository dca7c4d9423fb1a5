# Stands before the first marked statement of each file in a marked copy of a model.
gradeline_marks: "set[int]" = set()


def gradeline_mark(place: "int") -> None:
    if place not in gradeline_marks:
        # Through `os` alone, since the model may have its own `open` or `str`.
        import os

        gradeline_marks.add(place)
        path = os.environ["TMPDIR"] + "/.gradeline-marks"
        file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        os.write(file, b"%d\n" % place)
        os.close(file)


def gradeline_compare(place: "int", outcome: "object", *edges: "object") -> "object":
    gradeline_mark(place + (outcome is True))
    place += 2
    for edge in edges:
        if edge is True:
            gradeline_mark(place)
        place += 1
    return outcome
