/** A place to try out your classes. It is not graded. See TASK.md for what to write. */
public class Runner {
    public static void main(String[] args) {
        System.out.println("Runner is ready. Add code here to try out your classes.");
    }
}
