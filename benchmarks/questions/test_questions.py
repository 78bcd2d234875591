from benchmarks.questions.asking import FILES, ask, calls_in


def test_no_name_takes_another_option_and_most_calls_are_spoken():
    results = [ask(questions) for path in FILES for questions in calls_in(path)]
    assert not any(result.wrong for result in results)
    assert sum(result.by_voice for result in results) >= 0.9 * len(results)
