import java.util.Scanner;

public class Fees {
    static int fee(int minutes) {
        int hours = (minutes + 59) / 60;
        return Math.min(2 * hours, 15);
    }

    public static void main(String[] arguments) {
        System.out.print("Minutes: ");
        System.out.println("Fee: $" + fee(new Scanner(System.in).nextInt()));
    }
}
