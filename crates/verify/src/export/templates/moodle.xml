<?xml version="1.0" encoding="UTF-8"?>
{#- The HTML has every ">" of the snippet escaped, so it can't end its CDATA section. #}
<quiz>
  <question type="category">
    <category><text>$course$/{{ title }}</text></category>
  </question>
  {%- for question in questions %}
  <question type="multichoice">
    <name><text>{{ question.name }}</text></name>
    <questiontext format="html"><text><![CDATA[{{ question.text|safe }}]]></text></questiontext>
    <generalfeedback format="html"><text><![CDATA[{{ question.explanation|safe }}]]></text></generalfeedback>
    <defaultgrade>1</defaultgrade>
    <single>true</single>
    <shuffleanswers>true</shuffleanswers>
    <answernumbering>none</answernumbering>
    {%- for option in question.options %}
    <answer fraction="{{ 100 if loop.index0 == question.right else 0 }}" format="html"><text><![CDATA[{{ option|safe }}]]></text></answer>
    {%- endfor %}
    <tags>
      {%- for tag in question.tags %}
      <tag><text>{{ tag }}</text></tag>
      {%- endfor %}
    </tags>
  </question>
  {%- endfor %}
</quiz>
