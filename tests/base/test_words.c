/* Units, text and "did you mean": what stands between people's words and the program. */
#include "support/test.h"

#include "base/nearest.h"
#include "base/units.h"
#include "support/program.h"

TEST(sizes_are_binary_unless_they_end_in_a_plain_b)
{
    static const struct {
        const char *text;
        uint64_t bytes;
    } cases[] = {{"0", 0},      {"12B", 12},          {"1K", 1024},      {"1k", 1024},
                 {"1kB", 1000}, {"1.5 MiB", 1572864}, {".5G", 1u << 29}, {"2GB", 2000000000},
                 {"1e3", 1000}, {"1T", 1ull << 40},   {"1.1kB", 1100}};
    for (size_t i = 0; i < GV_COUNT(cases); i++) {
        uint64_t bytes = 1;
        require(gv_parse_bytes(cases[i].text, &bytes), "%s is refused", cases[i].text);
        assert_int_equal(bytes, cases[i].bytes);
    }
    assert_false(gv_parse_bytes("8388608T", &(uint64_t){0}));
}

TEST(times_and_numbers_are_read_exactly)
{
    double value;
    assert_true(gv_parse_seconds("2", &value) && value == 2);
    assert_true(gv_parse_seconds("5m", &value) && value == 300);
    assert_true(gv_parse_seconds("5ms", &value) && value == 5e-3);
    assert_true(gv_parse_seconds("1.5h", &value) && value == 5400);
    assert_true(gv_parse_seconds("1m2.500s", &value) && value == 62.5);
    assert_true(gv_parse_seconds("2 \u00B5s", &value) && value == 2e-6);
    assert_false(gv_parse_seconds("1m2", &value));
    assert_true(gv_parse_number("0.1", &value) && value == 0.1);
    assert_true(gv_parse_number("3E+12", &value) && value == 3e12);
    assert_true(gv_parse_number("25e-2", &value) && value == 0.25);
}

TEST(what_is_not_wholly_a_number_is_refused)
{
    static const char *const texts[] = {"",    ".",   "-1",   "+1", " 1", "1,5",  "1.2.3",
                                        "nan", "inf", "0x10", "1e", "K",  "1 KK", "1e999"};
    uint64_t whole;
    double real;
    for (size_t i = 0; i < GV_COUNT(texts); i++)
        require(!gv_parse_count(texts[i], &whole) && !gv_parse_bytes(texts[i], &whole) &&
                    !gv_parse_number(texts[i], &real) && !gv_parse_seconds(texts[i], &real),
                "\"%s\" is accepted", texts[i]);
    assert_true(gv_parse_count("18446744073709551615", &whole) && whole == UINT64_MAX);
    assert_false(gv_parse_count("18446744073709551616", &whole));
    assert_false(gv_parse_count("1.0", &whole));
}

TEST(labels_have_three_digits_in_the_fitting_unit)
{
    assert_string_equal(gv_format_bytes(0).text, "0 B");
    assert_string_equal(gv_format_bytes(1024).text, "1 KiB");
    assert_string_equal(gv_format_bytes(85017493504).text, "79.2 GiB");
    assert_string_equal(gv_format_seconds(0).text, "0 s");
    assert_string_equal(gv_format_seconds(1e-5).text, "10 us");
    assert_string_equal(gv_format_seconds(0.1163).text, "116 ms");
    assert_string_equal(gv_format_seconds(90).text, "1.50 min");
    assert_string_equal(gv_format_number(9.996).text, "10.0");
    assert_string_equal(gv_format_number(-0.01234).text, "-0.0123");
    assert_string_equal(gv_format_number(1e300).text, "1e+300");
    assert_string_equal(gv_format_seconds(NAN).text, "unknown");
    assert_string_equal(gv_format_bytes(INFINITY).text, "unknown");
}

TEST(a_rounded_label_moves_up_to_the_next_unit)
{
    assert_string_equal(gv_format_seconds(0.9994).text, "999 ms");
    assert_string_equal(gv_format_seconds(0.9997).text, "1.00 s");
    assert_string_equal(gv_format_seconds(59.99).text, "1.00 min");
    assert_string_equal(gv_format_bytes(1023).text, "1023 B");
    assert_string_equal(gv_format_bytes(0x1p30 - 1).text, "1.00 GiB");
}

TEST(every_label_reads_back_within_its_rounding)
{
    for (int step = 0; step < 2500; step++) {
        double seconds = 1e-9 * pow(1.0137, step), read = 0;
        assert_true(gv_parse_seconds(gv_format_seconds(seconds).text, &read));
        assert_near(read / seconds, 1, 0.0051);
    }
}

TEST(a_text_grows_and_stays_terminated)
{
    gv_text text = {0};
    assert_string_equal(gv_text_string(&text), "");
    for (size_t i = 1; i <= 1000; i++) {
        gv_text_printf(&text, "%03zu", i % 1000);
        assert_true(text.length == 3 * i && strlen(text.data) == 3 * i);
    }
    assert_true(gv_string_starts_with(text.data, "001002"));
    assert_true(gv_string_ends_with(text.data, "999000"));
    assert_false(gv_string_ends_with("a", "ba"));
    gv_text_clear(&text);
    text.failed = true;
    gv_text_add(&text, "lost");
    assert_string_equal(gv_text_string(&text), "");
    assert_int_equal(gv_text_status(&text), GV_ERROR_MEMORY);
    gv_text_free(&text);
}

TEST(every_character_survives_utf8_and_no_malformed_one_is_read)
{
    static const char *const malformed[] = {
        "\x80", "\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xE2\x82", "\xF4\x90\x80\x80", "\xFF"};
    gv_text text = {0};
    uint32_t read = 0;
    for (uint32_t c = 1; c <= 0x110000; c++) {
        bool is_character = c <= 0x10FFFF && (c < 0xD800 || c > 0xDFFF);
        gv_text_clear(&text);
        gv_text_add_character(&text, c);
        require(gv_utf8_decode(text.data, &read) == text.length &&
                    read == (is_character ? c : 0xFFFD),
                "U+%X", c);
    }
    for (size_t i = 0; i < GV_COUNT(malformed); i++)
        assert_int_equal(gv_utf8_decode(malformed[i], &read), 0);
    gv_text_free(&text);
}

TEST(outside_text_cannot_steer_a_terminal)
{
    gv_text text = {0};
    gv_text_add_printable(&text, "é\t\033[2J\r\xC2\x9B\xE2\x80\xAE\xFF\n"); /* NOLINT */
    assert_string_equal(text.data, "é ?[2J????\n");
    gv_text_free(&text);
}

TEST(copies_keep_whole_characters)
{
    char small[4], line[12];
    gv_string_copy(small, sizeof small, "ab€");
    assert_string_equal(small, "ab");
    gv_string_copy(small, sizeof small, "€a");
    assert_string_equal(small, "€");
    gv_string_copy_line(line, sizeof line, "  a\t\n b\033 ");
    assert_string_equal(line, "a b?");
    gv_string_copy_line(small, sizeof small, "a €");
    assert_string_equal(small, "a");
    assert_int_equal(gv_string_width("aé€", strlen("aé€")), 3);
}

TEST(a_shell_reads_a_quoted_word_back_unchanged)
{
    static const char *const words[] = {"",  "plain/a.wav", "two words", "it's", "$HOME `pwd`",
                                        "*", "a\nb",        "~",         "\\",   "#;&"};
    gv_text line = {0}, expected = {0};
    for (size_t i = 0; i < GV_COUNT(words); i++) {
        gv_text_add(&line, " ");
        gv_text_add_shell_word(&line, words[i]);
        gv_text_printf(&expected, "<%s>", words[i]);
    }
    assert_string_equal(run_program("printf '<%%s>'%s", line.data)->out, expected.data);
    gv_text_free(&line);
    gv_text_free(&expected);
}

static const char *nearest_to(const char *typed)
{
    static const char *const names[] = {"expect-count", "expect", "json", "identifiers", "in"};
    gv_nearest nearest = {.typed = typed};
    for (size_t i = 0; i < GV_COUNT(names); i++)
        gv_nearest_offer(&nearest, names[i]);
    return nearest.best ? nearest.best : "nothing";
}

TEST(a_slip_finds_its_name_and_another_word_finds_none)
{
    char long_word[500] = "";
    memset(long_word, 'j', sizeof long_word - 1);
    assert_string_equal(nearest_to("jsno"), "json");
    assert_string_equal(nearest_to("JSON"), "json");
    assert_string_equal(nearest_to("expct"), "expect");
    assert_string_equal(nearest_to("exp"), "expect");
    assert_string_equal(nearest_to("count"), "expect-count");
    assert_string_equal(nearest_to("banana"), "nothing");
    assert_string_equal(nearest_to(""), "nothing");
    assert_string_equal(nearest_to(long_word), "nothing");
}

TEST(a_noun_agrees_with_its_count)
{
    static const char *const nouns[][2] = {{"frames", "frame"},
                                           {"ops/byte", "op/byte"},
                                           {"matrices", "matrices"},
                                           {"ms", "ms"},
                                           {"", ""}};
    for (size_t i = 0; i < GV_COUNT(nouns); i++) {
        assert_string_equal(gv_format_noun(nouns[i][0], 1).text, nouns[i][1]);
        assert_string_equal(gv_format_noun(nouns[i][0], 2).text, nouns[i][0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_binary_unless_they_end_in_a_plain_b),
        cmocka_unit_test(times_and_numbers_are_read_exactly),
        cmocka_unit_test(what_is_not_wholly_a_number_is_refused),
        cmocka_unit_test(labels_have_three_digits_in_the_fitting_unit),
        cmocka_unit_test(a_rounded_label_moves_up_to_the_next_unit),
        cmocka_unit_test(every_label_reads_back_within_its_rounding),
        cmocka_unit_test(a_text_grows_and_stays_terminated),
        cmocka_unit_test(every_character_survives_utf8_and_no_malformed_one_is_read),
        cmocka_unit_test(outside_text_cannot_steer_a_terminal),
        cmocka_unit_test(copies_keep_whole_characters),
        cmocka_unit_test(a_shell_reads_a_quoted_word_back_unchanged),
        cmocka_unit_test(a_slip_finds_its_name_and_another_word_finds_none),
        cmocka_unit_test(a_noun_agrees_with_its_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
