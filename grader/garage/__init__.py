"""garage.py asks how many minutes a car stayed, until it gets a whole number above 0.

It prints `Fee: $N`. Each hour begun costs $2, and a day at most $15. The price of an hour is the
first line of rate.txt, if that file is there.
"""

import check50
import check50.py


@check50.check()
def exists() -> None:
    """garage.py exists and has no syntax error"""
    check50.py.compile("garage.py")


@check50.check(exists)
def one_hour() -> None:
    """60 minutes cost $2"""
    check50.run("python3 garage.py").stdin("60").stdout(r"Fee: \$2\b", "Fee: $2").exit(0)


@check50.check(one_hour)
def hour_begun() -> None:
    """61 minutes cost $4"""
    said = check50.run("python3 garage.py").stdin("61").stdout()
    if said != "Fee: $4\n":
        hint = "does an hour that is only begun count?" if "$2" in said else None
        raise check50.Mismatch("Fee: $4\n", said, help=hint)


@check50.check(exists)
def asks_again() -> None:
    """asks again after 0 and after a word"""
    check50.run("python3 garage.py").stdin("0").reject().stdin("soon").reject()


@check50.check(one_hour)
def other_rate() -> None:
    """takes the price of an hour from rate.txt"""
    check50.include("rate.txt")
    check50.run("python3 garage.py").stdin("120").stdout(6).exit(0)


@check50.check(one_hour)
@check50.hidden("a long stay has the wrong fee")
def long_stay() -> None:
    """a long stay"""
    check50.run("python3 garage.py").stdin("1000").stdout(15).exit(0)
