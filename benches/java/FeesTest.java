import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class FeesTest {
    @Test
    void anHourBegunCounts() {
        assertEquals(4, Fees.fee(61));
    }

    @Test
    void aDayHasALimit() {
        assertEquals(15, Fees.fee(1000));
    }
}
