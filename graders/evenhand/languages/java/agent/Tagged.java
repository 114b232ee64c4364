package evenhand;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.HexFormat;
import java.util.Map;
import java.util.Scanner;

/** Library values that travel as a kind and a text. A moment with no zone is taken to be in UTC. */
final class Tagged {
    private static final int LONGEST_SECONDS = Integer.MAX_VALUE;

    private Tagged() { }

    /** The value in the form that is nearest to `type`. */
    static Object value(String kind, String text, Class<?> type) throws InvocationTargetException {
        try {
            return switch (kind) {
                case "bytes" -> HexFormat.of().parseHex(text);
                case "decimal" -> new BigDecimal(text);
                case "date" -> type == Date.class ? moment(text + "T00:00", type) : LocalDate.parse(text);
                case "time" -> LocalTime.parse(text);
                case "datetime" -> moment(text, type);
                case "duration" -> Duration.of(Long.parseLong(text), ChronoUnit.MICROS);
                case "path" -> type == File.class ? new File(text) : type == String.class ? text : Path.of(text);
                case "file" -> type == FileReader.class ? new FileReader(text) : input(new FileInputStream(text), type);
                case "stream" -> input(new ByteArrayInputStream(HexFormat.of().parseHex(text)), type);
                case "reader" -> type == StringReader.class
                    ? new StringReader(text)
                    : input(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)), type);
                default -> throw new Refusal("mismatch", "Java has no " + kind + ".");
            };
        } catch (IOException absent) {
            throw new InvocationTargetException(absent);
        }
    }

    private static Object input(InputStream bytes, Class<?> type) {
        if (InputStream.class.isAssignableFrom(type)) {
            return bytes;
        }
        InputStreamReader reader = new InputStreamReader(bytes, StandardCharsets.UTF_8);
        return type == Scanner.class ? new Scanner(reader) : new BufferedReader(reader);
    }

    private static Object moment(String text, Class<?> type) {
        boolean hasZone = text.indexOf('+') > 0 || text.lastIndexOf('-') > text.indexOf('T');
        OffsetDateTime moment = OffsetDateTime.parse(hasZone ? text : text + "Z");
        if (type == Date.class) {
            return Date.from(moment.toInstant());
        }
        if (type == Instant.class) {
            return moment.toInstant();
        }
        if (type == OffsetDateTime.class) {
            return moment;
        }
        boolean isZoned = type == ZonedDateTime.class || hasZone && type != LocalDateTime.class;
        return isZoned ? moment.toZonedDateTime() : moment.toLocalDateTime();
    }

    /** The JSON for a value of one of these kinds. Null for any other, and for a year that Python lacks. */
    static Map<String, Object> json(Object value) {
        if (value instanceof BigDecimal) {
            return tagged("decimal", value);
        }
        if (value instanceof LocalTime time) {
            return tagged("time", time);
        }
        if (value instanceof Duration duration && Math.abs(duration.getSeconds() / 1000) < LONGEST_SECONDS) {
            return tagged("duration", duration.getSeconds() * 1_000_000 + duration.getNano() / 1000);
        }
        Object moment = value instanceof ZonedDateTime zoned ? zoned.toOffsetDateTime() : value;
        if (value instanceof Date date) {
            moment = LocalDateTime.ofInstant(Instant.ofEpochMilli(date.getTime()), ZoneOffset.UTC);
        }
        boolean isMoment = moment instanceof LocalDateTime || moment instanceof OffsetDateTime
            || moment instanceof Instant;
        if ((isMoment || moment instanceof LocalDate) && moment.toString().matches("(?!0000)\\d{4}-.*")) {
            return tagged(isMoment ? "datetime" : "date", moment);
        }
        return null;
    }

    private static Map<String, Object> tagged(String kind, Object value) {
        return Json.object("as", kind, "text", value.toString());
    }
}
