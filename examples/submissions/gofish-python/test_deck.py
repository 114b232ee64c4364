from deck import Deck
from go_fish_hand import GoFishHand


def main():
    d = Deck()
    print("New deck:")
    print(d)
    print("The size is", d.get_size())
    print("Any duplicates?", d.contains_duplicates())

    d.shuffle()
    print("Shuffled deck:")
    print(d)
    print("Any duplicates?", d.contains_duplicates())

    hand1 = GoFishHand()
    hand2 = GoFishHand()
    for i in range(7):
        hand1.append(d.deal())
        hand2.append(d.deal())
    print("Hand 1:", hand1)
    print("Hand 2:", hand2)
    print("The size is", d.get_size())


if __name__ == "__main__":
    main()
