class GoFishHand(list):
    pass
