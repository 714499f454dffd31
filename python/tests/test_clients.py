"""Other people's libraries against our server."""

import bronca
import httplib2
import openai
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError
from jsonschema import validate
from openapi_spec_validator import validate as validate_description
from support import INSULT, KEY, ask, serving

PERSPECTIVE, MODERATIONS = "/v1alpha1/comments:analyze", "/v1/moderations"
REQUEST = {"comment": {"text": INSULT}, "requestedAttributes": {"TOXICITY": {}}}


def perspective_client(url, key):
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=key,
        discoveryServiceUrl=f"{url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
        http=httplib2.Http(proxy_info=None),
    ).comments()


def openai_client(url, key):
    direct = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(base_url=f"{url}/v1", api_key=key, http_client=direct).moderations


def test_googles_client_needs_only_the_new_address():
    scores = bronca.load().score([INSULT])
    columns = {"TOXICITY": "probability", "PROFANITY": "probability_vulgar"}
    others = ["SEVERE_TOXICITY", "INSULT", "THREAT", "IDENTITY_ATTACK", "SEXUALLY_EXPLICIT"]
    attributes = {name: {} for name in [*columns, *others]}
    request = {**REQUEST, "requestedAttributes": attributes, "languages": ["es", "en"]}
    with serving("ready", BRONCA_KEY=KEY) as url:
        comments = perspective_client(url, KEY)
        answer = comments.analyze(body=request).execute()["attributeScores"]
        assert answer.keys() == attributes.keys()
        for name, column in columns.items():
            assert answer[name]["summaryScore"]["value"] == scores[column][0]

        with pytest.raises(HttpError, match="does not support request languages: fr") as refusal:
            comments.analyze(body={**REQUEST, "languages": ["fr"]}).execute()
        assert refusal.value.error_details[0]["errorType"] == "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"

        with pytest.raises(HttpError, match="API key not valid"):
            perspective_client(url, "wrong").analyze(body=REQUEST).execute()


def test_openais_client_needs_only_the_new_address():
    texts = [INSULT, "buenos días"]
    scores = bronca.load().score(texts)
    with serving("ready", BRONCA_KEY=KEY) as url:
        moderations = openai_client(url, KEY)
        results = moderations.create(model="omni-moderation-latest", input=texts).results
        assert [result.flagged for result in results] == list(scores["aggressive"])
        for post, result in enumerate(results):
            assert result.category_scores.harassment == scores["probability"][post]
            assert result.categories.harassment_threatening == scores["threat"][post]
            assert result.categories.self_harm is None
            assert result.category_scores.sexual_minors is None
            assert result.category_applied_input_types.self_harm == []
        assert moderations.create(input=[{"type": "text", "text": INSULT}]).results == results[:1]

        image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}
        with pytest.raises(openai.BadRequestError, match="judges no images"):
            moderations.create(input=[image])
        with pytest.raises(openai.AuthenticationError) as refusal:
            openai_client(url, "wrong").create(input=INSULT)
        assert refusal.value.code == "invalid_api_key"


def test_the_description_is_valid_and_true_of_the_answers(task_folder):
    with serving(task_folder) as url:
        description = ask(url, "/openapi.json")
        validate_description(description)
        has_aggressive = ask(url, "/v1/model")["threshold"] is not None
        for schema, path, body in [
            ("Answer", "/v1/score", {"text": INSULT, "explain": True}),
            ("Answer", "/v1/score", {"texts": [INSULT]}),
            ("Error", "/v1/score", {"texts": 1}),
            ("AnalyzeCommentResponse" if has_aggressive else "Error", PERSPECTIVE, REQUEST),
            (
                "Moderations" if has_aggressive else "ModerationError",
                MODERATIONS,
                {"input": INSULT},
            ),
            ("ScoredFile", "/v1/files/score?name=posts.json", [INSULT]),
            ("Model", "/v1/model", None),
        ]:
            reference = {**description, "$ref": f"#/components/schemas/{schema}"}
            validate(ask(url, path, body), reference)
