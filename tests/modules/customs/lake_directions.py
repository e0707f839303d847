def to_game(a,s): return ["left","down","right","up"].index(a)
