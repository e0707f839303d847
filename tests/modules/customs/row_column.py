def to_game(a,s): return 3*a[0]+a[1]
