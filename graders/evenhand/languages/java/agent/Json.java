package evenhand;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Just enough JSON. It reads only what the grader wrote, so it does not look for mistakes. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Map<?, ?> read(String text) {
        return (Map<?, ?>) new Json(text).value();
    }

    static String write(Object value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return object;
    }

    /** The list under `key`, or an empty one. */
    static List<?> list(Map<?, ?> object, String key) {
        return object.get(key) instanceof List<?> list ? list : List.of();
    }

    private Object value() {
        switch (peek()) {
            case '"':
                return string();
            case '[':
                List<Object> list = new ArrayList<>();
                for (at++; peek() != ']'; ) {
                    list.add(value());
                }
                at++;
                return list;
            case '{':
                Map<String, Object> map = new LinkedHashMap<>();
                for (at++; peek() != '}'; ) {
                    map.put(string(), value());
                }
                at++;
                return map;
            default:
                return word();
        }
    }

    private char peek() {
        char next = text.charAt(at);
        while (next == ' ' || next == ',' || next == ':') {
            next = text.charAt(++at);
        }
        return next;
    }

    private Object word() {
        int start = at;
        while (" ,]}".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        if (word.equals("null")) {
            return null;
        }
        if (word.equals("true") || word.equals("false")) {
            return Boolean.valueOf(word);
        }
        try {
            return Long.valueOf(word);
        } catch (NumberFormatException notLong) {
            boolean isWhole = word.indexOf('.') < 0 && word.indexOf('e') < 0;
            return isWhole ? (Object) new BigInteger(word) : Double.valueOf(word);
        }
    }

    private String string() {
        int end = text.indexOf('"', at + 1);
        String plain = text.substring(at + 1, end);
        if (plain.indexOf('\\') < 0) {
            at = end + 1;
            return plain;
        }
        StringBuilder out = new StringBuilder();
        for (at++; text.charAt(at) != '"'; at++) {
            char next = text.charAt(at);
            if (next == '\\' && text.charAt(++at) == 'u') {
                next = (char) Integer.parseInt(text, at + 1, at + 5, 16);
                at += 4;
            } else if (next == '\\') {
                next = "\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(text.charAt(at)));
            }
            out.append(next);
        }
        at++;
        return out.toString();
    }

    private static void write(Object value, StringBuilder out) {
        String separator = "";
        if (value instanceof String string) {
            quote(string, out);
        } else if (value instanceof List<?> list) {
            out.append('[');
            for (Object item : list) {
                write(item, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof Map<?, ?> map) {
            out.append('{');
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                quote(entry.getKey().toString(), out.append(separator));
                write(entry.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else {
            out.append(value);
        }
    }

    private static void quote(String string, StringBuilder out) {
        out.append('"');
        for (char next : string.toCharArray()) {
            if (next == '"' || next == '\\') {
                out.append('\\').append(next);
            } else if (next < ' ' || next > '~') {
                out.append("\\u").append(Integer.toHexString(0x10000 | next), 1, 5);
            } else {
                out.append(next);
            }
        }
        out.append('"');
    }
}
