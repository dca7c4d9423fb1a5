"""Asks how long a car was parked, and takes coins of 1, 2 and 5 until the fee is paid.

Up to 15 minutes are free. After that, each hour that was begun costs 2, up to 12 a day.
"""

minutes = int(input("Minutes parked: "))
if minutes <= 15:
    print("Nothing to pay")
else:
    due = min((minutes + 59) // 60 * 2, 12)
    while due > 0:
        print(f"Due: {due}")
        coin = int(input("Coin: "))
        if coin in (1, 2, 5):
            due -= coin
    print(f"Change: {-due}")
