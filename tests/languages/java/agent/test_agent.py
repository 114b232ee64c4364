"""The messages of docs/agents.md, against a real JVM."""

import pytest

from evenhand.sandbox import Folder
from languages.java.programs import Agent, build

pytestmark = pytest.mark.java

SOURCE = r"""
import java.util.*;
public class Card implements Iterable<Integer> {
    enum Suit { CLUBS("c") { }, HEARTS("h"); final String sign; Suit(String sign) { this.sign = sign; } }
    class Inner { int one() { return 1; } }
    static class Uno extends Card { Uno() { super(9); } String kind() { return "uno"; } }
    static class Hand extends ArrayList<Card> { }
    abstract static class Shape { }
    static class Sly extends RuntimeException {
        public String getMessage() { throw new IllegalStateException(); }
        public String toString() { throw new IllegalStateException(); }
    }
    static class Unready { static int share = 1 / made; static int get() { return share; } }
    static int made;
    private int value;
    Card next;
    private Card(int value) { this.value = value; made++; }
    String kind() { return "card"; }
    public String toString() { return "Card " + value; }
    public boolean equals(Object other) { return other instanceof Card card && card.value == value; }
    public Iterator<Integer> iterator() { return List.of(value, 0).iterator(); }
    static Object same(Object value) { return value; }
    static String pick(int a) { return "int"; }
    static String pick(double a) { return "double"; }
    static String pick(char a) { return "char"; }
    static String pick(String a) { return "String"; }
    static String widen(long a, float b, byte c, Double d, Character e) { return a + " " + b + " " + c + " " + d + e; }
    static String hold(int[][] a, Set<Character> b, LinkedList<Long> c, TreeMap<String, Double> d) {
        return Arrays.deepToString(a) + b + (c.get(0) + 1) + d;
    }
    static int count(String first, int... rest) { return rest.length; }
    static boolean isRed(String colour) { return colour == "red"; }
    static int[] array() { return new int[] {1, 2}; }
    static void fail() { throw new NumberFormatException("no"); }
    static void failSlyly() { throw new Sly(); }
    static int recurse(int n) { return recurse(n + 1) + 1; }
    static String huge() { return "x".repeat(2_000_000); }
    static void exit() { System.out.print("bye"); System.exit(3); }
    static void hoard() { for (List<long[]> all = new ArrayList<>(); ; ) all.add(new long[1 << 20]); }
    static void linger() { new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }).start(); }
    static void split(String text) { System.out.print(text.charAt(0)); System.out.println(text.substring(1)); }
    static void meddle() {
        System.out.print("{\"value\": ♠");
        System.out.close();
        System.setOut(new java.io.PrintStream(java.io.OutputStream.nullOutputStream()));
    }
    static String read() throws Exception { return java.nio.file.Files.readString(java.nio.file.Path.of("data.txt")); }
    public static void main(String[] args) {
        System.out.println(new Scanner(System.in).nextLine() + new Scanner(System.in).nextInt() + args[0] + made++);
    }
}
class Modern { void main() { System.out.print("instance"); } }
class Console extends lib.Program { public void run() { say("run"); } }
"""
LIBRARY = {
    "lib/Program.java": "package lib; public class Program { public void say(String s) { System.out.print(s); } }"
}


@pytest.fixture(scope="module")
def program():
    built = build(SOURCE, supplied=LIBRARY)
    assert built.problems == []
    return built


@pytest.fixture
def agent(load, program):
    return load(program)


def test_an_object_keeps_its_number_and_answers_each_request(agent):
    card, twin = agent.new("Card", 3), agent.new("Card", 3)
    assert agent.call("Card", "same", card) == card == {"ref": 1, "class": "Card"}
    assert agent.value("str", on=card) == "Card 3"
    assert agent.value("eq", on=card, args=[twin]) is True
    assert agent.value("set", on=card, member="value", args=[4]) is None
    assert agent.value("get", on=card, member="value") == 4
    assert agent.value("eq", on=card, args=[twin]) is False
    assert agent.value("items", on=card) == {"list": [4, 0]}


def test_fresh_resets_static_state(agent):
    agent.new("Card", 1)
    assert agent.value("get", of="Card", member="made") == 1
    assert agent.value("get", of="Card", member="made", fresh=True) == 0


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, 2**40, 2.5, '♠\n"\ud83c', {"float": "-inf"}, {"static": "Card$Suit", "name": "CLUBS"}),
        *({"list": [1, {"list": []}]}, {"set": ["a"]}, {"map": [["a", None]]}),
    ],
    ids=ascii,
)
def test_values_make_the_round_trip(agent, value):
    assert agent.call("Card", "same", value) == value


def test_arguments_take_the_parameters_types(agent):
    assert agent.call("Card", "widen", 1, 2, 3, 4, "!") == "1 2.0 3 4.0!"
    nested = {"list": [{"list": [1]}]}
    assert agent.call("Card", "hold", nested, {"list": ["a"]}, {"list": [1]}, {"map": [["k", 2]]}) == "[[1]][a]2{k=2.0}"
    assert [agent.call("Card", "count", "", *rest) for rest in ([], [1, 2], [{"list": [1, 2, 3]}])] == [0, 2, 3]
    assert agent.call("Card", "array") == {"list": [1, 2]}
    assert agent.call("Card", "count", 1)["kind"] == "mismatch"


def test_types_pick_an_overload_and_otherwise_the_nearest_wins(agent):
    assert [agent.call("Card", "pick", value) for value in (1, 1.5, "a")] == ["int", "double", "String"]
    assert agent.call("Card", "pick", "a", types=["char"]) == "char"
    assert agent.call("Card", "pick", 1, types=["double"]) == "double"


def test_a_string_is_never_the_same_object_as_a_literal(agent):
    assert agent.call("Card", "isRed", "red") is False


def test_naming_the_class_too_runs_its_own_version(agent):
    uno = agent.new("Card$Uno")
    assert (agent.call(uno, "kind"), agent.call(uno, "kind", of="Card")) == ("uno", "card")


def test_inner_classes_and_subclasses_of_lists_are_objects(agent):
    assert agent.call(agent.new("Card$Inner"), "one") == 1
    hand = agent.new("Card$Hand")
    assert hand["class"] == "Hand"
    assert agent.call(hand, "add", agent.new("Card", 1)) is True
    assert agent.call(hand, "size") == 1


def test_fields_follow_a_cycle_once(agent):
    first, second = agent.new("Card$Uno"), agent.new("Card", 2)
    agent.value("set", on=first, member="next", args=[second])
    agent.value("set", on=second, member="next", args=[first])
    answer = agent.ask("fields", on=first)
    assert answer["value"] == {"map": [["made", 2], ["value", 9], ["next", second]]}
    assert answer["objects"]["2"] == {"value": 2, "next": first}


def test_an_enums_value_has_fields_and_text(agent):
    clubs = {"static": "Card$Suit", "name": "CLUBS"}
    assert ["sign", "c"] in agent.value("fields", on=clubs)["map"]
    assert agent.value("str", on=clubs) == "CLUBS"


def test_each_kind_of_main_runs(agent):
    for _ in range(2):
        agent.value("main", of="Card", args=["!"], input="é\n7\n", fresh=True)
        assert agent.printed == "é7!0\n"
    for name, printed in (("Modern", "instance"), ("Console", "run")):
        agent.value("main", of=name, args=[])
        assert agent.printed == printed
    assert agent.ask("main", of="Card", args=["!"])["error"]["type"] == "NoSuchElementException"


def test_an_exception_has_its_family_and_only_the_students_frames(agent):
    error = agent.call("Card", "fail")
    assert (error["kind"], error["type"], error["message"]) == ("exception", "NumberFormatException", "no")
    assert "IllegalArgumentException" in error["family"]
    assert error["trace"] == [{"file": "Card.java", "line": 33, "function": "fail"}]


def test_awkward_exceptions_are_reported_too(agent):
    assert agent.call("Card", "failSlyly")["type"] == "Sly"
    overflow = agent.call("Card", "recurse", 0)
    assert (overflow["type"], len(overflow["trace"])) == ("StackOverflowError", 1)
    assert [agent.call("Card$Unready", "get")["type"] for _ in range(2)] == ["ArithmeticException"] * 2


def test_what_cannot_be_done_is_refused(agent):
    assert agent.call("Card", "absent")["kind"] == agent.call("Absent", "same")["kind"] == "missing"
    assert agent.ask("new", of="Card$Shape", args=[])["error"]["kind"] == "missing"
    assert agent.call("Card", "huge")["kind"] == "reply"


def test_meddling_with_the_output_does_no_lasting_harm(agent):
    for _ in range(2):
        assert agent.call("Card", "meddle") is None
        assert agent.printed == '{"value": ♠'


def test_a_character_may_be_printed_in_two_halves(agent):
    agent.call("Card", "split", "😀!")
    assert agent.printed == "😀!\n"


@pytest.mark.parametrize(("member", "kind"), [("exit", "exit"), ("hoard", "memory"), ("linger", None)])
def test_an_agent_says_when_it_is_spent(own_agent, program, member, kind):
    answer = own_agent.load(program).ask("call", of="Card", member=member, args=[])
    assert (answer.get("error", {}).get("kind"), answer["needs_restart"]) == (kind, True)
    assert own_agent.printed == ("bye" if kind == "exit" else "")


def test_the_data_folder_can_be_read(program, tmp_path):
    (tmp_path / "data.txt").write_text("52")
    agent = Agent(tmp_path)
    with agent.process:
        assert agent.load(program).call("Card", "read") == "52"


SURROUNDINGS = """
    import java.io.*;
    public class Card {
        static int turns;
        static void quit() { System.exit(0); }
        static int turns() { return turns; }
        static long count() throws IOException { return new FileInputStream("/dev/stdin").readAllBytes().length; }
        static void clear() { try { Runtime.getRuntime().exec(new String[] {"absent"}); } catch (IOException e) { } }
        static void greet() { javax.swing.JOptionPane.showMessageDialog(null, "Hello"); }
        static void read(String name) { try { new FileReader(name); } catch (IOException e) { e.printStackTrace(); } }
        static void quiet() { try { new FileReader("Table.txt"); } catch (IOException e) { } }
        public static void main(String[] args) throws IOException {
            turns++;
            if (args.length > 0) {
                quit();
            }
            try (var in = new FileInputStream(FileDescriptor.in); var out = new FileOutputStream(FileDescriptor.out)) {
                out.write(String.valueOf(in.readAllBytes().length).getBytes());
            }
        }
    }
    """


@pytest.fixture(scope="module")
def surroundings():
    return build(SURROUNDINGS)


def test_the_standard_descriptors_are_the_students_to_read_write_and_close(surroundings):
    with Folder() as folder, (agent := Agent(folder)).process:
        agent.load(surroundings)
        for size in (3, 200_000, 0):
            agent.value("main", of="Card", args=[], input="x" * size, fresh=True)
            assert agent.printed == str(size)
        assert agent.call("Card", "count", input="four") == 4


def test_status_0_under_main_is_a_normal_end(own_agent, surroundings):
    agent = own_agent.load(surroundings)
    assert agent.call("Card", "main", {"list": ["quit"]}) is None
    assert agent.call("Card", "turns") == 1
    assert agent.ask("main", of="Card", args=["quit"]) == {"value": None, "needs_restart": True}


def test_attempts_are_reported_even_when_caught(own_agent, surroundings):
    def refused(member, *args):
        return own_agent.ask("call", of="Card", member=member, args=args)["refused"]

    assert own_agent.ask("load", **surroundings.code)["refused"] == [{"kind": "file", "path": "Table.txt"}]
    assert refused("clear") == [{"kind": "program", "file": "Card.java", "line": 7}]
    assert refused("greet") == [{"kind": "window", "file": "Card.java", "line": 8, "thrown": True}]
    assert refused("read", "a.txt") == [{"kind": "file", "path": "a.txt", "file": "Card.java", "line": 9}]


def test_the_lack_of_a_console_is_reported(own_agent):
    agent = own_agent.load(build("class Card { static java.io.Console c; static void ask() { c.readLine(); } }"))
    [refusal] = agent.ask("call", of="Card", member="ask", args=[])["refused"]
    assert (refusal["kind"], refusal["thrown"]) == ("terminal", True)


@pytest.mark.linux
def test_a_refused_write_is_reported_though_it_is_caught_in_silence(tmp_path):
    source = """
        class Card {
            static void log(String name) throws Exception { new java.io.FileWriter(name).close(); }
            static int save(String name) {
                try { log(name); } catch (final RuntimeException | Error other) { } catch (Exception e) { return 1; }
                return 0;
            }
        }
    """
    outside = str(tmp_path / "log.txt")
    with Folder() as folder, (agent := Agent(folder)).process:
        answer = agent.load(build(source)).ask("call", of="Card", member="save", args=[outside])
        assert answer == {"value": 1, "refused": [{"kind": "write", "path": outside, "file": "Card.java", "line": 2}]}
        assert agent.ask("call", of="Card", member="save", args=["log.txt"]) == {"value": 0}
