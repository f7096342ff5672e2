from flask import Flask


def create_app():
    from .views import api

    app = Flask(__name__)
    app.register_blueprint(api, url_prefix="/api")
    app.add_url_rule("/health", "health", lambda: {"ok": True})
    return app
